public class Sleeper {
    public static void main(String[] args) throws Exception {
        System.out.println(Worker.doit());
        Thread.sleep(60_000);
    }
}
