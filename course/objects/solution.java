class Counter {
  private int count;

  void click() {
    count++;
  }

  int value() {
    return count;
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
