import java.net.http.HttpClient;
import java.util.AbstractMap.SimpleEntry;
import javax.lang.model.SourceVersion;

public class Modules {
    public static void main(String[] args) {
        System.out.println(new SimpleEntry<>(HttpClient.Version.HTTP_2, java.sql.JDBCType.BLOB));
        System.out.println(SourceVersion.isKeyword("goto"));
    }
}
