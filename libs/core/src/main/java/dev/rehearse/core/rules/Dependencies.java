package dev.rehearse.core.rules;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.rehearse.core.run.ChangedFile;
import dev.rehearse.core.text.Glob;
import dev.rehearse.core.text.PathGlob;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the packages that a change or a command brings in. Each pattern's groups are names. */
final class Dependencies {
    private record Syntax(List<String> files, Pattern names) {
        Syntax(String files, String names) {
            this(List.of(files.split(" ")), Pattern.compile(names));
        }
    }

    private static final List<Syntax> MANIFESTS = List.of(
            new Syntax(
                    "package.json composer.json",
                    "\"([@\\w./-]+)\"\\s*:\\s*\"(?:npm:(@?[^@\"]+)|[\\^~<>=*]|v?\\d|\"|(?:latest|next|beta|x)\""
                            + "|(?:file|link|workspace|catalog|github|https?|git(?:\\+\\w+)?):|dev-)"),
            new Syntax("*requirements*.txt *requirements*.in **/requirements/*.txt", "^\\s*(\\w[\\w.-]*)"),
            new Syntax(
                    "pyproject.toml setup.py", "(?:^|[\\[,])\\s*[\"'](\\w[\\w.-]*)\\s*(?:[\\[<>=!~;@][^\"']*)?[\"']"),
            new Syntax(
                    "pyproject.toml Pipfile Cargo.toml",
                    "^\\s*([\\w-]+)\\s*=\\s*(?:\\{|\"[\\^~<>=*\\d])|dependencies\\.([\\w-]+)\\]|^([\\w-]+)\\.workspace"),
            new Syntax("go.mod", "([\\w./~-]+)\\s+v\\d"),
            new Syntax("pom.xml", "<(?:artifactId|groupId)>\\s*([\\w.-]+)"),
            new Syntax("*.gradle *.gradle.kts *.versions.toml", "[\"']([\\w.-]+):([\\w.-]+)"),
            new Syntax("Gemfile", "^\\s*gem\\s+[\"']([\\w.-]+)"),
            new Syntax("*.csproj Directory.Packages.props", "<Package\\w+\\s+Include=\"([\\w.-]+)"));

    private static final List<Syntax> SOURCES = List.of(
            new Syntax(
                    "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.vue *.svelte",
                    "\\b(?:from|import|require)\\s*\\(?\\s*[\"']((?:@[\\w.-]+/)?\\w[\\w.-]*)(?:/[^\"']*)?[\"']"),
            new Syntax("*.py", "^\\s*(?:import\\s+(\\w+)|from\\s+(\\w+)[\\w.]*\\s+import)"));

    private static final Pattern INSTALL =
            Pattern.compile("\\b(?:npm|pnpm|yarn|bun|pip3?|uv|poetry|pipenv|cargo|go|gem|bundle|composer)"
                    + "(?: +-\\S+)* +(?:install|i|add|get|require) +([^;&|<>\\n]*)");
    private static final Pattern ARGUMENT =
            Pattern.compile("(?:^| )(?:(?:-[rc]|--(?:prefix|target|requirement)) +\\S+|[\"']?(@?[A-Za-z][\\w./-]*))");

    private Dependencies() {}

    static Set<String> declared(ChangedFile file) {
        return gained(file, MANIFESTS);
    }

    static Set<String> imported(ChangedFile file) {
        return gained(file, SOURCES);
    }

    static Set<String> installed(String command) {
        return groups(INSTALL, Stream.of(command)).stream()
                .flatMap(arguments -> groups(ARGUMENT, Stream.of(arguments)).stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Registries differ on letter case, and on - and _. */
    static List<String> among(List<String> globs, Set<String> names) {
        return names.stream()
                .filter(name -> globs.stream().anyMatch(glob -> Glob.matches(plain(glob), plain(name))))
                .toList();
    }

    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** A name that is also on a removed line has only moved, or got another version. */
    private static Set<String> gained(ChangedFile file, List<Syntax> syntaxes) {
        Set<String> names = new TreeSet<>();
        for (Syntax syntax : syntaxes) {
            if (PathGlob.matchesAny(syntax.files(), file.path())) {
                Set<String> added = groups(syntax.names(), file.addedLines().stream());
                added.removeAll(groups(syntax.names(), file.removedLines().stream()));
                names.addAll(added);
            }
        }
        return names;
    }

    private static Set<String> groups(Pattern pattern, Stream<String> lines) {
        Set<String> found = new HashSet<>();
        lines.forEach(line -> {
            for (Matcher match = pattern.matcher(line); match.find(); ) {
                IntStream.rangeClosed(1, match.groupCount())
                        .mapToObj(match::group)
                        .filter(Objects::nonNull)
                        .forEach(found::add);
            }
        });
        return found;
    }
}
