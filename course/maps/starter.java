import java.util.*;

public class Main {
  static Map<String, Integer> tally(
      String text) {
    Map<String, Integer> counts =
        new TreeMap<>();
    for (String w : text.split(" ")) {
      // TODO: count the word w
    }
    return counts;
  }

  public static void main(String[] args) {
    System.out.println(tally("b a b"));
  }
}
