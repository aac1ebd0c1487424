class Ticket {
  int price(int zones) {
    return 2 + 4 * zones;
  }

  String label(int zones) {
    return "Pay " + price(zones);
  }
}

class ChildTicket extends Ticket {
  // TODO: override price
}

public class Main {
  public static void main(String[] args) {
    Ticket t = new ChildTicket();
    System.out.println(t.label(2));
  }
}
