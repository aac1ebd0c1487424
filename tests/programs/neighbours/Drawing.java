/** Uses a class inside a neighbour of another name, beside a neighbour that is broken. */
class Ruler {
    static String line(int length) {
        return "-".repeat(length);
    }
}

class Later {
    public static void main(String[] args) throws Exception {
        System.out.println(Ruler.line(new Circle(2).radius()));
        System.out.println(Class.forName("Plugin").getSimpleName());
        System.exit(3);
    }
}
