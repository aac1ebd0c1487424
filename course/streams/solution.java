import java.util.List;

public class Main {
  static List<Integer> evenSquares(
      List<Integer> numbers) {
    return numbers.stream()
        .filter(n -> n % 2 == 0)
        .map(n -> n * n)
        .toList();
  }

  public static void main(String[] args) {
    System.out.println(
        evenSquares(List.of(1, 2, 3, 4)));
  }
}
