import java.util.*;

public class Main {
  static List<String> longWords(
      List<String> words) {
    List<String> kept = new ArrayList<>();
    for (String word : words) {
      if (word.length() > 3) {
        kept.add(word);
      }
    }
    return kept;
  }

  public static void main(String[] args) {
    System.out.println(longWords(
        List.of("a", "long", "day")));
  }
}
