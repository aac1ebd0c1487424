public class Main {
    static int larger(int a, int b) {
        if (a > b) return a;
        return b;
    }

    public static void main(String[] args) {
        System.out.println(larger(3, 9));
    }
}
