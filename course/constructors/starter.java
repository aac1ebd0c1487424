class Account {
  private int balance;

  // TODO: a constructor

  void withdraw(int amount) {
  }

  int balance() {
    return balance;
  }
}

public class Main {
  public static void main(String[] args) {
    // Try your class here.
  }
}
