package fee

func Fee(n int) int {
	if n > 10 {
		return n * 3 // The fault
	}
	return n
}
