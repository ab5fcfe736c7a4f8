package show

import "fmt"

func Show(n int) string {
	return fmt.Sprintf("%s", n)
}
