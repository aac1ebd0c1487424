package jlive.support;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A typical small program, which idle workers compile and run so that the parts of the JDK that
 * users' programs need are loaded and compiled. It must leave nothing that a program could see.
 */
final class Rehearsal {
    private enum Size { SMALL, LARGE }

    private record Item(String name, int count, double price) {
        double total() {
            return count * price;
        }

        Size size() {
            return count < 3 ? Size.SMALL : Size.LARGE;
        }
    }

    private Rehearsal() {}

    static void run() {
        try (PrintStream out = new PrintStream(OutputStream.nullOutputStream())) {
            List<Item> items = read("pen 2 1.5\nink 4 2.25\npad 3 4.0\n");
            summarise(items, out);
            loop(items, out);
        }
    }

    private static List<Item> read(String text) {
        List<Item> items = new ArrayList<>();
        try (Scanner in = new Scanner(text)) {
            while (in.hasNext()) {
                items.add(new Item(in.next(), in.nextInt(), Double.parseDouble(in.next())));
            }
        }
        return items;
    }

    private static void summarise(List<Item> items, PrintStream out) {
        Map<Size, List<String>> names = items.stream().collect(Collectors.groupingBy(
                Item::size, TreeMap::new, Collectors.mapping(Item::name, Collectors.toList())));
        names.forEach((size, list) -> out.println(size + ": " + String.join(", ", list)));
        out.println(items.stream()
                .filter(item -> item.count() > 1)
                .sorted(Comparator.comparing(Item::name).reversed())
                .map(Item::toString)
                .collect(Collectors.joining("; ")));
        out.printf("%-8s %5d %.2f%n", "total", items.size(),
                items.stream().mapToDouble(Item::total).sum());
        out.println(IntStream.rangeClosed(1, 9).map(n -> n * n).boxed().toList());
    }

    private static void loop(List<Item> items, PrintStream out) {
        Map<Item, Integer> seen = new HashMap<>();
        int[] counts = new int[items.size()];
        for (int i = 0; i < counts.length; i++) {
            Item item = items.get(i);
            counts[i] = seen.merge(item, 1, Integer::sum);
            String word = switch (item.size()) {
                case SMALL -> "few";
                case LARGE -> "many";
            };
            out.println("item " + i + " has " + word + " at " + item.price());
        }
        out.println("counts: " + Arrays.toString(counts));
    }
}
