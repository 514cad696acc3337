package dev.rehearse.models;

/** Something that a model was found to refuse, and what is sent instead. */
enum Quirk {
    EMBEDDINGS("the model gives embeddings, so their API was used"),
    RESPONSES("the model needs the Responses API, so that was used"),
    OLLAMA("the server is Ollama, whose /v1 shortens long prompts in silence, so its own API was used"),
    NO_RESPONSES("the server has no Responses API"),
    NO_TEMPERATURE("the model refuses temperature, so none was sent"),
    MAX_COMPLETION_TOKENS("the model refuses max_tokens, so max_completion_tokens was sent"),
    NO_SCHEMA("the model refuses response_format, so the schema was only described in the prompt"),
    NO_ENCRYPTED_REASONING("the model has no encrypted reasoning, so none was asked for");

    final String note;

    Quirk(String note) {
        this.note = note;
    }

    boolean touches(ChatRequest request, Dialect dialect) {
        return switch (this) {
            case EMBEDDINGS -> false;
            case RESPONSES, OLLAMA -> dialect.connection().choosesItsApi();
            case NO_RESPONSES ->
                dialect.connection().choosesItsApi()
                        && request.client() != null
                        && request.client().api() == ModelApi.RESPONSES;
            case NO_TEMPERATURE -> request.temperature() != null;
            case MAX_COMPLETION_TOKENS -> request.maxTokens() != null && dialect instanceof OpenAiChat;
            case NO_SCHEMA -> request.schema() != null;
            case NO_ENCRYPTED_REASONING -> dialect instanceof OpenAiResponses;
        };
    }
}
