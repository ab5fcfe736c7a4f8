package shared

import "sync"

var (
	once sync.Once
	rate int
	jobs = make(chan chan int)
)

func load() {
	rate = 2 // loads once
	go func() {
		for answer := range jobs {
			answer <- rate // serves
		}
	}()
}

func Rate() int {
	once.Do(load)
	answer := make(chan int)
	jobs <- answer
	return <-answer
}

func Alone() int {
	return 1 // alone
}
