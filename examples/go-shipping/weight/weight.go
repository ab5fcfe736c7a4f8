// Package weight rounds weights as a carrier does.
package weight

// Kilos rounds grams up to whole kilograms.
func Kilos(grams int) int {
	if grams <= 0 {
		return 0
	}
	return (grams + 999) / 1000
}
