package shipping

import "testing"

func TestCents(t *testing.T) {
	for _, each := range []struct {
		name   string
		parcel Parcel
		want   int
	}{
		{"light", Parcel{Grams: 300}, 500},
		{"express", Parcel{Grams: 300, Express: true}, 1000},
		{"ten kilos", Parcel{Grams: 10000}, 1400},
		{"heavy", Parcel{Grams: 12000}, 1500},
	} {
		t.Run(each.name, func(t *testing.T) {
			if got := each.parcel.Cents(); got != each.want {
				t.Errorf("got %d, want %d", got, each.want)
			}
		})
	}
}
