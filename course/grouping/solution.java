import java.util.*;
import java.util.stream.Collectors;

public class Main {
  static Map<Integer, List<String>> groups(
      String text) {
    List<String> words =
        List.of(text.split(" "));
    return words.stream()
        .distinct()
        .sorted()
        .collect(Collectors.groupingBy(
            String::length));
  }

  public static void main(String[] args) {
    System.out.println(groups("to be a"));
  }
}
