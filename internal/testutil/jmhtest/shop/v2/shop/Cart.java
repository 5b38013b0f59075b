package shop;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * What a customer is about to buy.
 */
public class Cart {
    public final List<Item> items = new ArrayList<>();

    public static Cart of(int count) {
        Cart made = new Cart();
        for (int i = 0; i < count; i++) {
            made.items.add(new Item("item" + i, i * 7919L % 1000));
        }
        return made;
    }

    public long total(Discount discount) {
        return items.stream().mapToLong(Item::cents).map(cents -> discount.apply(cents)).sum();
    }

    public Item cheapest() { return Collections.min(items); }
}
