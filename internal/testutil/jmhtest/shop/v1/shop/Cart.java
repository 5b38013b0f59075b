package shop;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

public class Cart {
    public final List<Item> items = new ArrayList<>();

    public static Cart of(int size) {
        Cart cart = new Cart();
        for (int i = 0; i < size; i++) {
            cart.items.add(new Item("item" + i, i * 7919L % 1000));
        }
        return cart;
    }

    public long total(Discount discount) {
        return items.stream().mapToLong(Item::cents).map(cents -> discount.apply(cents)).sum();
    }

    public Item cheapest() { return Collections.min(items); }
}
