package dev.rehearse.platform.http;

import io.quarkus.smallrye.openapi.OpenApiFilter;
import java.util.List;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;
import org.eclipse.microprofile.openapi.models.Operation;
import org.eclipse.microprofile.openapi.models.PathItem;
import org.eclipse.microprofile.openapi.models.media.Schema;
import org.eclipse.microprofile.openapi.models.responses.APIResponse;

/** Says in the OpenAPI document that any operation may answer with a problem document. */
@OpenApiFilter(stages = OpenApiFilter.RunStage.BUILD)
public class PublishedProblems implements OASFilter {
    @Override
    public Operation filterOperation(Operation operation) {
        // What was guessed from a method's signature has no body.
        List.of("400", "401", "403").forEach(operation.getResponses()::removeAPIResponse);
        operation
                .getResponses()
                .addAPIResponse("4XX", problem("Refused. A 429 has Retry-After. "))
                .addAPIResponse("503", problem("A part of the platform is not available."));
        return operation;
    }

    /** OTLP wants its errors in the encoding of the request. */
    @Override
    public void filterOpenAPI(OpenAPI document) {
        PathItem otlp = document.getPaths().getPathItem("/api/v1/otlp/v1/traces");
        if (otlp != null) {
            otlp.getPOST()
                    .getResponses()
                    .getAPIResponses()
                    .values()
                    .forEach(response -> response.setContent(OASFactory.createContent()
                            .addMediaType("application/json", OASFactory.createMediaType())
                            .addMediaType("application/x-protobuf", OASFactory.createMediaType())));
        }
    }

    private static APIResponse problem(String description) {
        Schema document = typed(Schema.SchemaType.OBJECT)
                .addProperty("status", typed(Schema.SchemaType.INTEGER))
                .addProperty("detail", typed(Schema.SchemaType.STRING))
                .required(List.of("status", "detail"));
        return OASFactory.createAPIResponse()
                .description(description)
                .content(OASFactory.createContent()
                        .addMediaType(
                                Problems.MEDIA_TYPE,
                                OASFactory.createMediaType().schema(document)));
    }

    private static Schema typed(Schema.SchemaType type) {
        return OASFactory.createSchema().addType(type);
    }
}
