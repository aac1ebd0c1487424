class Counter {
  // TODO: a field for the count

  void click() {
  }

  int value() {
    return 0;
  }
}

public class Main {
  public static void main(String[] args) {
    Counter c = new Counter();
    c.click();
    c.click();
    System.out.println(c.value());
  }
}
