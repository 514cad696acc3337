package dev.rehearse.core.input;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.rehearse.core.json.JsonTrees;
import dev.rehearse.core.json.MergePatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** A YAML or JSON file. Lines are looked up only when there is something to report. */
public record Document(String file, JsonNode value, ToIntFunction<List<String>> lines) {

    public static Document parse(String file, byte[] content) {
        byte[] bytes = TextFiles.gunzipped(file, content);
        if (TextFiles.extension(file).equals("json")) {
            return new Document(file, json(file, bytes), path -> jsonLine(bytes, path));
        }
        Footprint.requireRoom(file, bytes);
        Yaml yaml = new Yaml(file, TextFiles.text(file, bytes));
        return new Document(file, yaml.value(), yaml::lineOf);
    }

    public Field root() {
        return new Field(this, List.of(), value, "");
    }

    /** This document with one of its own parts merged over it. Lines still lead to where a value was written. */
    public Document overlaidWith(Field part) {
        return new Document(file, MergePatch.apply(value, part.value()), path -> {
            int line = lines.applyAsInt(
                    Stream.concat(part.path().stream(), path.stream()).toList());
            return line > 0 ? line : lines.applyAsInt(path);
        });
    }

    /** The line of this path, or of the nearest value around it. */
    int lineOf(List<String> path) {
        int line = lines.applyAsInt(path);
        return line > 0 || path.isEmpty() ? line : lineOf(path.subList(0, path.size() - 1));
    }

    private static JsonNode json(String file, byte[] content) {
        try (JsonParser parser = JsonTrees.FACTORY.createParser(content)) {
            try {
                JsonNode value = JsonTrees.next(parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION));
                if (value == null || parser.nextToken() != null) {
                    throw new BadInput(
                            file,
                            parser.currentLocation().getLineNr(),
                            value == null ? "the file is empty." : "there is more after the JSON value.");
                }
                return value;
            } catch (JsonProcessingException e) {
                throw new BadInput(
                        file, parser.currentLocation().getLineNr(), "this is not valid JSON: " + JsonTrees.reason(e));
            }
        } catch (IOException e) {
            throw TextFiles.unreadable(file, e);
        }
    }

    private static int jsonLine(byte[] content, List<String> path) {
        JsonPointer wanted = JsonPointer.empty();
        for (String step : path) {
            wanted = wanted.appendProperty(step);
        }
        try (JsonParser parser = JsonTrees.FACTORY.createParser(content)) {
            while (parser.nextToken() != null) {
                if (parser.getParsingContext().pathAsPointer().equals(wanted)) {
                    return parser.currentTokenLocation().getLineNr();
                }
            }
            return 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
