import java.util.*;
import java.util.function.*;

/** Has each kind of instruction and constant that jlive treats in a way of its own. */
public class Sample implements Runnable {
    static final long BIG = 1L << 40;
    static int[][] grid = new int[2][2];
    double weight = 0.5;

    enum Suit { CLUBS, HEARTS }

    record Card(Suit suit, int rank) {}

    public void run() {}

    public static void main(String[] args) throws Exception {
        long total = BIG;
        for (int i = 0; i < 2; i++) {
            grid[i][args.length > 0 ? 0 : 1] += i * 31;
            switch (i) {
                case 0, 1, 2 -> total += 1000;
                default -> total--;
            }
            switch (i * 1000) {
                case 0, 5000 -> i += 300;
                default -> new Sample().weight = Math.random();
            }
        }
        Function<String, String> greet = name -> "Hello, " + name + args.length;
        try (Scanner in = new Scanner(new String(total > 0 ? "1 a" : ""))) {
            boolean same = in.nextInt() > 0 && in.nextLine() == greet.apply("a");
            List.of(same, 1.5f).forEach(System.out::println);
        } catch (IllegalStateException e) {
            throw new Exception(e);
        }
    }
}
