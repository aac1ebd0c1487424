import java.util.*;

public class Main {
  static String firstRepeat(String text) {
    String[] words = text.split(" ");
    Set<String> seen = new HashSet<>();
    for (String word : words) {
      if (!seen.add(word)) {
        return word;
      }
    }
    return "none";
  }

  public static void main(String[] args) {
    System.out.println(
        firstRepeat("to be or not to be"));
  }
}
