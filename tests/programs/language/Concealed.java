import java.util.missing.Thing;
import jdk.incubator.vector.IntVector;
import sun.security.x509.X500Name;

public class Concealed {
    java.lang.AbstractStringBuilder notPublic;
    jdk.internal.misc.Unsafe notExported;

    public static void main(String[] args) {}
}
