import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public class Orders {
    record Item(String name, int cents) {}

    record Order(String customer, Item item, int count) {
        int total() {
            return item.cents() * count;
        }
    }

    static final List<String> CUSTOMERS = List.of("north", "south", "west");
    static final List<Item> ITEMS =
            List.of(new Item("tea", 250), new Item("cake", 420), new Item("soup", 610));

    static Order order(int n) {
        return new Order(CUSTOMERS.get(n % 3), ITEMS.get(n / 2 % 3), 1 + n % 4);
    }

    static String money(int cents) {
        return String.format("%d.%02d", cents / 100, cents % 100);
    }

    public static void main(String[] args) {
        String text = "#";
        List<Order> orders = IntStream.range(0, 20 + text.length())
                .mapToObj(n -> order(n))
                .toList();
        Map<String, Integer> totals = orders.stream()
                .collect(Collectors.groupingBy(
                        Order::customer, TreeMap::new, Collectors.summingInt(Order::total)));
        totals.forEach((name, cents) -> System.out.println(name + " " + money(cents)));
        Order largest = orders.stream()
                .max(Comparator.comparingInt(Order::total))
                .orElseThrow();
        System.out.println("largest: " + largest.item());
        String inBulk = orders.stream()
                .filter(order -> order.count() > 2)
                .map(order -> order.item().name())
                .distinct().sorted()
                .collect(Collectors.joining(", "));
        System.out.println("in bulk: " + inBulk);
        System.out.println("hash " + text.hashCode() + ";");
    }
}
