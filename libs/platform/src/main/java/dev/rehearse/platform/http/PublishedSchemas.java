package dev.rehearse.platform.http;

import io.quarkus.smallrye.openapi.OpenApiFilter;
import java.util.LinkedHashMap;
import java.util.Locale;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.media.Schema;

/** Makes the OpenAPI document's schemas say what our JSON mapping writes, which differs from what the Java types suggest. */
@OpenApiFilter(stages = OpenApiFilter.RunStage.BUILD)
public class PublishedSchemas implements OASFilter {
    @Override
    public Schema filterSchema(Schema schema) {
        if (schema.getEnumeration() != null) {
            schema.setEnumeration(schema.getEnumeration().stream()
                    .<Object>map(name -> name.toString().toLowerCase(Locale.ROOT))
                    .toList());
        }
        // Some members are written as null rather than left out, and the scanner cannot tell which.
        if (schema.getProperties() != null && schema.getRequired() == null) {
            new LinkedHashMap<>(schema.getProperties())
                    .forEach((name, member) -> schema.addProperty(name, orNull(member)));
        }
        return schema;
    }

    private static Schema orNull(Schema member) {
        if (member.getRef() != null) {
            return OASFactory.createSchema()
                    .addAnyOf(member)
                    .addAnyOf(OASFactory.createSchema().addType(Schema.SchemaType.NULL));
        }
        return member.getType() == null || member.getType().contains(Schema.SchemaType.NULL)
                ? member
                : member.addType(Schema.SchemaType.NULL);
    }
}
