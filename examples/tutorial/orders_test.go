package orders

import (
	"slices"
	"testing"
)

var basket = slices.Repeat([]Order{{"flour", 500}, {"sugar", 200}}, 100)

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		if _, err := Parse("flour,500"); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkTotal(b *testing.B) {
	for b.Loop() {
		Total(basket)
	}
}

func BenchmarkItems(b *testing.B) {
	for b.Loop() {
		Items(basket)
	}
}
