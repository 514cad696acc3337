package dev.rehearse.system;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.ws.rs.Path;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compose's proxy and the chart's ingress route only what one table lists, so it must keep up with the services. */
class RoutesTest {
    private static final String TABLE = "deploy/helm/routes.conf";
    private static final Pattern PAGES = Pattern.compile("/\\{\\w+:\\(\\?:([\\w|-]+)\\).*");

    @ParameterizedTest
    @ValueSource(strings = {"scheduler", "simulation", "judge", "gpu-queue", "results"})
    void theTableHasAServicesPublicPrefixesAndNoOthers(String service) throws Exception {
        Set<String> served = prefixesOf(service + "-service");
        served.remove("/internal");

        assertThat(table().entrySet().stream()
                        .filter(route -> route.getValue().equals(service))
                        .map(Map.Entry::getKey))
                .as("the prefixes of %s in %s", service, TABLE)
                .containsExactlyInAnyOrderElementsOf(served);
    }

    private static Map<String, String> table() throws IOException {
        return Files.readAllLines(Shell.ROOT.resolve(TABLE)).stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split("[ ;]"))
                .collect(toMap(words -> words[0], words -> words[1]));
    }

    private static Set<String> prefixesOf(String module) throws IOException, ClassNotFoundException {
        Set<String> prefixes = new HashSet<>();
        for (String source : filesIn(module + "/src/main/java")) {
            if (source.matches("[\\w/]+\\.java")) {
                String name = source.replace(".java", "").replace('/', '.');
                pathsOf(Class.forName(name, false, RoutesTest.class.getClassLoader()))
                        .flatMap(RoutesTest::prefixes)
                        .forEach(prefixes::add);
            }
        }
        filesIn(module + "/src/main/resources").stream()
                .filter(file -> file.startsWith("META-INF/resources/"))
                .flatMap(file -> prefixes(file.substring("META-INF/resources".length())))
                .forEach(prefixes::add);
        return prefixes;
    }

    private static Stream<String> pathsOf(Class<?> type) {
        Path base = type.getAnnotation(Path.class);
        if (base == null || type.isInterface()) {
            return Stream.of();
        }
        return Stream.concat(
                Stream.of(base.value()),
                Arrays.stream(type.getMethods())
                        .flatMap(method -> Stream.ofNullable(method.getAnnotation(Path.class)))
                        .map(path -> (base.value() + "/" + path.value()).replace("//", "/")));
    }

    private static Stream<String> prefixes(String path) {
        Matcher pages = PAGES.matcher(path);
        return pages.matches()
                ? Arrays.stream(pages.group(1).split("\\|")).map(page -> "/" + page)
                : Stream.of(path.replaceFirst("(/api/v1/[^/]+|/[^/]*).*", "$1"));
    }

    private static List<String> filesIn(String folder) throws IOException {
        java.nio.file.Path root = Shell.ROOT.resolve(folder);
        try (Stream<java.nio.file.Path> files = Files.walk(root)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> root.relativize(file).toString())
                    .toList();
        }
    }
}
