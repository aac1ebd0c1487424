import java.util.List;

record Sale(String buyer, int price) { }

public class Main {
  static int spent(
      List<Sale> sales, String buyer) {
    return sales.stream()
        .filter(
            s -> s.buyer().equals(buyer))
        .mapToInt(Sale::price)
        .sum();
  }

  public static void main(String[] args) {
    List<Sale> sales = List.of(
        new Sale("Bo", 3),
        new Sale("Al", 9),
        new Sale("Bo", 4));
    System.out.println(spent(sales, "Bo"));
  }
}
