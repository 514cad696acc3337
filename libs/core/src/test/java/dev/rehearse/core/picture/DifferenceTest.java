package dev.rehearse.core.picture;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class DifferenceTest {
    private static final int[] TYPES = {
        BufferedImage.TYPE_INT_RGB,
        BufferedImage.TYPE_INT_ARGB,
        BufferedImage.TYPE_BYTE_INDEXED,
        BufferedImage.TYPE_BYTE_GRAY,
        BufferedImage.TYPE_BYTE_BINARY
    };

    @Property(seed = "1", tries = 100)
    void onePixelAndWhatOnlyOneHasDifferWhateverTheEncodings(
            @ForAll @IntRange(max = 4) int type,
            @ForAll @IntRange(max = 4) int otherType,
            @ForAll @IntRange(max = 8) int x,
            @ForAll @IntRange(max = 4) int y,
            @ForAll @IntRange(max = 2) int furtherRows) {
        BufferedImage spotted = white(type, 5 + furtherRows);
        spotted.setRGB(x, y, 0xff000000);
        Picture picture = picture(spotted);
        Picture baseline = picture(white(otherType, 5));
        double share = (1.0 + 9 * furtherRows) / (9 * (5 + furtherRows));

        assertThat(Difference.share(picture, baseline)).isEqualTo(share);
        assertThat(Difference.share(baseline, picture)).isEqualTo(share);
        BufferedImage drawn = Picture.of(Difference.drawn(picture, baseline)).decode();
        assertThat(drawn.getRGB(x, y)).isEqualTo(0xffd81b60);
        assertThat(drawn.getRGB((x + 1) % 9, y)).isEqualTo(0xffffffff);
    }

    @Property(seed = "1", tries = 50)
    void theLeastStepOfAnyChannelCounts(@ForAll @IntRange(max = 3) int channel, @ForAll int colour) {
        BufferedImage image = white(1, 5);
        image.setRGB(0, 0, colour);
        Picture baseline = picture(image);
        image.setRGB(0, 0, colour ^ (1 << (8 * channel)));

        assertThat(Difference.share(picture(image), baseline)).isEqualTo(1.0 / 45);
    }

    private static BufferedImage white(int type, int height) {
        BufferedImage image = new BufferedImage(9, height, TYPES[type]);
        image.createGraphics().fillRect(0, 0, 9, height);
        return image;
    }

    private static Picture picture(BufferedImage image) {
        return Picture.of(Canvas.png(image));
    }
}
