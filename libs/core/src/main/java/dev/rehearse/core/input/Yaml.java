package dev.rehearse.core.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rehearse.core.json.Json;
import dev.rehearse.core.text.Words;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** YAML 1.2 as JSON values, so that "no" and dates stay text. */
final class Yaml {
    private static final int MAX_VALUES = 5_000_000;
    private static final int MAX_REPEATED_VALUES = 500_000;
    private static final int MAX_REPEATED_CHARACTERS = 16_000_000;

    private final String file;
    private final Node root;
    private final Set<Node> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private int values;
    private int repeatedValues;
    private long repeatedCharacters;

    Yaml(String file, String text) {
        this.file = file;
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new CoreSchema())
                // They are refused later, with a line.
                .setAllowNonScalarKeys(true)
                .setCodePointLimit(TextFiles.MAX_BYTES)
                .setMaxAliasesForCollections(100_000)
                // A small buffer is copied again and again within a long value.
                .setBufferSize(Math.max(1024, text.length() + 1))
                .build();
        try {
            root = composer(settings, text)
                    .getSingleNode()
                    .orElseThrow(() -> new BadInput(file, 1, "the file is empty."));
        } catch (MarkedYamlEngineException e) {
            throw new BadInput(
                    file,
                    line(e.getProblemMark()),
                    "this is not valid YAML: " + e.getProblem()
                            + (e.getContextMark().isPresent()
                                    ? ", " + e.getContext() + " from line " + line(e.getContextMark())
                                    : "")
                            + ".");
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw new BadInput(file, 0, "this is not valid YAML: " + e.getMessage());
        } catch (StackOverflowError e) {
            throw new BadInput(file, 0, tooDeep());
        }
    }

    /** The library never finishes merging a mapping into itself, so that is refused before it tries. */
    private Composer composer(LoadSettings settings, String text) {
        return new Composer(settings, new ParserImpl(settings, new StreamReader(settings, text))) {
            @Override
            protected Node composeValueNode(MappingNode holder) {
                Node value = super.composeValueNode(holder);
                if (value.isRecursive()
                        || (value instanceof SequenceNode list
                                && list.getValue().stream().anyMatch(Node::isRecursive))) {
                    throw problem(value, "this value holds an alias to itself.");
                }
                return value;
            }
        };
    }

    JsonNode value() {
        return value(root, 0);
    }

    /** The line of the value at this path, or 0 if there is none. */
    int lineOf(List<String> path) {
        Node node = root;
        Node label = root;
        for (String step : path) {
            if (node instanceof SequenceNode list
                    && step.matches("\\d+")
                    && Integer.parseInt(step) < list.getValue().size()) {
                node = list.getValue().get(Integer.parseInt(step));
                label = node;
                continue;
            }
            Optional<NodeTuple> member = node instanceof MappingNode map
                    ? map.getValue().stream()
                            .filter(tuple -> key(tuple).equals(step))
                            .findFirst()
                    : Optional.empty();
            if (member.isEmpty()) {
                return 0;
            }
            node = member.get().getValueNode();
            label = member.get().getKeyNode();
        }
        return line(label.getStartMark());
    }

    /** A few aliases of aliases can stand for more than any memory holds. */
    private void countRepeat(Node node) {
        repeatedCharacters +=
                node instanceof ScalarNode scalar ? scalar.getValue().length() : 0;
        if (++repeatedValues > MAX_REPEATED_VALUES || repeatedCharacters > MAX_REPEATED_CHARACTERS) {
            throw problem(
                    node,
                    "its aliases repeat more than the limit of " + Words.count(MAX_REPEATED_VALUES, "value") + " or "
                            + Words.count(MAX_REPEATED_CHARACTERS, "character") + ".");
        }
    }

    private JsonNode value(Node node, int depth) {
        if (!seen.add(node)) {
            countRepeat(node);
        }
        if (depth > Json.MAX_DEPTH) {
            throw problem(node, tooDeep());
        }
        if (++values > MAX_VALUES) {
            throw problem(node, "it holds more than the limit of " + Words.count(MAX_VALUES, "value") + ".");
        }
        if (node instanceof SequenceNode list) {
            ArrayNode items = Json.array();
            list.getValue().forEach(item -> items.add(value(item, depth + 1)));
            return items;
        }
        if (node instanceof MappingNode map) {
            ObjectNode members = Json.object();
            for (NodeTuple member : map.getValue()) {
                repeatedCharacters +=
                        seen.add(member.getKeyNode()) ? 0 : key(member).length();
                if (members.replace(key(member), value(member.getValueNode(), depth + 1)) != null) {
                    throw problem(member.getKeyNode(), "the key '" + key(member) + "' is given twice.");
                }
            }
            return members;
        }
        if (node.getStartMark().filter(Yaml::startsOwnTag).isPresent()) {
            throw problem(node, "YAML takes a leading ! for a tag, and drops it. Put the value in quotes.");
        }
        return scalar((ScalarNode) node);
    }

    /** As in {@code expect: ! answer.ok}, which would otherwise mean its opposite. Standard tags start with two. */
    private static boolean startsOwnTag(Mark mark) {
        int[] text = mark.getBuffer();
        int at = mark.getPointer();
        return at + 1 < text.length && text[at] == '!' && text[at + 1] != '!';
    }

    private String key(NodeTuple member) {
        if (member.getKeyNode() instanceof ScalarNode key) {
            return key.getValue();
        }
        throw problem(member.getKeyNode(), "a key must be text. Put a value that starts with {{ in quotes.");
    }

    private static JsonNode scalar(ScalarNode node) {
        String text = node.getValue();
        if (node.getTag().equals(Tag.NULL)) {
            return NullNode.getInstance();
        }
        if (node.getTag().equals(Tag.BOOL)) {
            return BooleanNode.valueOf(Boolean.parseBoolean(text));
        }
        if (node.getTag().equals(Tag.INT) || node.getTag().equals(Tag.FLOAT)) {
            // 007 and +4915112345 are codes, not amounts: what JSON would not call a number stays text.
            return Json.parseOrText(text.replaceFirst("^(-?)\\.(?=\\d)", "$10.").replaceFirst("\\.$", ".0"));
        }
        return TextNode.valueOf(text);
    }

    private BadInput problem(Node node, String cause) {
        return new BadInput(file, line(node.getStartMark()), cause);
    }

    private static String tooDeep() {
        return "it nests deeper than the limit of " + Json.MAX_DEPTH + " levels.";
    }

    private static int line(Optional<Mark> mark) {
        return mark.map(at -> at.getLine() + 1).orElse(0);
    }
}
