import java.util.*;

public class Main {
  static String firstRepeat(String text) {
    String[] words = text.split(" ");
    return "none"; // TODO
  }

  public static void main(String[] args) {
    System.out.println(
        firstRepeat("to be or not to be"));
  }
}
