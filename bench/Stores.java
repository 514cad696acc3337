import dev.rehearse.core.local.Home;
import dev.rehearse.standalone.LocalKafka;
import dev.rehearse.standalone.LocalPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/**
 * The standalone's Kafka and PostgreSQL without its services, until standard input closes. It prints the environment
 * that a service needs for them, and then an empty line. The arguments are a folder and the database's password.
 */
class Stores {
    public static void main(String[] arguments) throws Exception {
        Home home = new Home(Path.of(arguments[0]));
        LocalKafka kafka = new LocalKafka(home);
        LocalPostgres postgres = new LocalPostgres(home);
        try {
            kafka.start().forEach(Stores::print);
            print("quarkus.datasource.jdbc.url", postgres.start(Files.writeString(home.adminKey(), arguments[1])));
            print("quarkus.datasource.username", LocalPostgres.USER);
            print("quarkus.datasource.password", arguments[1]);
            System.out.println();
            System.in.readAllBytes();
        } finally {
            postgres.stop();
            kafka.stop();
        }
    }

    private static void print(String setting, String value) {
        System.out.println(setting.toUpperCase(Locale.ROOT).replace('.', '_') + "=" + value);
    }
}
