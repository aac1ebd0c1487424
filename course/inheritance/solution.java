class Ticket {
  int price(int zones) {
    return 2 + 4 * zones;
  }

  String label(int zones) {
    return "Pay " + price(zones);
  }
}

class ChildTicket extends Ticket {
  @Override
  int price(int zones) {
    return super.price(zones) / 2;
  }
}

public class Main {
  public static void main(String[] args) {
    Ticket t = new ChildTicket();
    System.out.println(t.label(2));
  }
}
