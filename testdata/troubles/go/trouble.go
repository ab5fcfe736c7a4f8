package troubles

import "os"

func Panic(list []int) int {
	index := len(list) // before the panic
	value := list[index]
	return value // after the panic
}

func Exit() {
	code := 3 // before the exit
	os.Exit(code)
}

func Hang() {
	for count := 0; ; {
		count++ // in the hang
	}
}

func Left() int {
	return 1 // left
}

func Right() int {
	return 2 // right
}
