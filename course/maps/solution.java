import java.util.*;

public class Main {
  static Map<String, Integer> tally(
      String text) {
    Map<String, Integer> counts =
        new TreeMap<>();
    for (String w : text.split(" ")) {
      int old = counts.getOrDefault(w, 0);
      counts.put(w, old + 1);
    }
    return counts;
  }

  public static void main(String[] args) {
    System.out.println(tally("b a b"));
  }
}
