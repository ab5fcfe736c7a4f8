// Package shipping prices parcels.
package shipping

import "example.com/shipping/weight"

// Parcel is something to send.
type Parcel struct {
	Grams   int
	Express bool
}

// Cents is the price: 400, plus 100 a kilogram, and 50 a kilogram less from the eleventh on.
// Express costs double.
func (p Parcel) Cents() int {
	kilos := weight.Kilos(p.Grams)
	cents := 400 + 100*kilos
	if kilos > 10 {
		cents -= 50 * kilos // The fault: it should be kilos - 10.
	}
	if p.Express {
		cents *= 2
	}
	return cents
}
