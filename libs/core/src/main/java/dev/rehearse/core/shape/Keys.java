package dev.rehearse.core.shape;

import dev.rehearse.core.input.Field;
import java.util.Dictionary;
import java.util.List;
import java.util.stream.Stream;

/**
 * A mapping that takes these keys and no others.
 *
 * @param name what the schema calls it
 */
public record Keys(String name, List<Key> keys) implements Shape {
    public Keys(String name, Key... keys) {
        this(name, List.of(keys));
    }

    public Keys and(List<Key> more) {
        return new Keys(name, Stream.concat(keys.stream(), more.stream()).toList());
    }

    /** Refuses an unknown key in the mapping itself. */
    public Field check(Field mapping) {
        String[] names = new String[keys.size()];
        for (int index = 0; index < names.length; index++) {
            names[index] = keys.get(index).name();
        }
        return mapping.only(names);
    }

    /** Refuses an unknown key at any depth of a document, also in parts that no reader has opened. */
    public void checkThroughout(Field document) {
        descend(this, document);
    }

    private void descend(Shape shape, Field field) {
        if (!field.value().isContainerNode()) {
            return;
        }
        switch (shape) {
            case Keys mapping
            when field.value().isObject() -> {
                mapping.check(field);
                for (Key key : mapping.keys) {
                    descend(key.shape(), field.get(key.name()));
                }
            }
            case Dictionary(Shape value)
            when field.value().isObject() -> field.members().values().forEach(member -> descend(value, member));
            case Many many -> field.items().forEach(item -> descend(many.item(), item));
            case Either(List<Shape> shapes) -> shapes.forEach(each -> descend(each, field));
            case Templated(Shape filled) -> descend(filled, field);
            case Patch() -> descend(this, field);
            default -> {}
        }
    }
}
