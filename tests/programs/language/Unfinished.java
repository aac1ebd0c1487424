public class Unfinished {
    public static void main(String[] args) {
        int n = "a type error, hidden by the syntax errors"
        System.out.println(n);
    }
