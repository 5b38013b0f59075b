// Package orders reads a shop's orders. It is the project that docs/tutorial.md changes and measures.
package orders

import (
	"errors"
	"strconv"
	"strings"
)

// An Order is a quantity of one item.
type Order struct {
	Item     string
	Quantity int
}

// Parse reads a line such as "flour,500".
func Parse(line string) (Order, error) {
	item, number, found := strings.Cut(line, ",")
	if !found {
		return Order{}, errors.New("the order has no quantity")
	}
	quantity, err := parseQuantity(number)
	return Order{Item: item, Quantity: quantity}, err
}

func parseQuantity(text string) (int, error) {
	return strconv.Atoi(text)
}

// Total adds up the quantities.
func Total(orders []Order) int {
	n := 0
	for _, order := range orders {
		n += order.Quantity
	}
	return n
}

// Items lists the ordered items.
func Items(orders []Order) string {
	items := make([]string, len(orders))
	for i, order := range orders {
		items[i] = order.Item
	}
	return strings.Join(items, ", ")
}
