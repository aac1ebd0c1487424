import java.util.List;

public class Main {
  static List<Integer> evenSquares(
      List<Integer> numbers) {
    return numbers; // TODO
  }

  public static void main(String[] args) {
    System.out.println(
        evenSquares(List.of(1, 2, 3, 4)));
  }
}
