package dev.rehearse.simulation.sandbox.search;

import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.StopFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.en.PorterStemFilter;
import org.apache.lucene.analysis.util.CharTokenizer;

/** Turns code, paths and queries into the same terms: the stems of identifiers and of their parts. */
final class CodeAnalyzer extends Analyzer {
    @Override
    protected TokenStreamComponents createComponents(String field) {
        Tokenizer identifiers =
                CharTokenizer.fromTokenCharPredicate(point -> point == '_' || Character.isLetterOrDigit(point));
        TokenStream words = new LowerCaseFilter(new IdentifierParts(identifiers));
        return new TokenStreamComponents(
                identifiers, new PorterStemFilter(new StopFilter(words, EnglishAnalyzer.ENGLISH_STOP_WORDS_SET)));
    }
}
