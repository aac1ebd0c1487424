class Account {
  private int balance;

  Account(int balance) {
    this.balance = balance;
  }

  void withdraw(int amount) {
    if (amount <= balance) {
      balance -= amount;
    }
  }

  int balance() {
    return balance;
  }
}

public class Main {
  public static void main(String[] args) {
    Account a = new Account(100);
    a.withdraw(30);
    System.out.println(a.balance());
  }
}
