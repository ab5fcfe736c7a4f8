package join

var buffer []byte

// Join calls between after the first part.
func Join(a, b string, between func()) string {
	buffer = append(buffer[:0], a...)
	between()
	buffer = append(buffer, b...)
	return string(buffer)
}

func Left() int {
	return 1 // left
}

func Right() int {
	return 2 // right
}
