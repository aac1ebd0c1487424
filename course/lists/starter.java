import java.util.*;

public class Main {
  static List<String> longWords(
      List<String> words) {
    return words; // TODO
  }

  public static void main(String[] args) {
    System.out.println(longWords(
        List.of("a", "long", "day")));
  }
}
