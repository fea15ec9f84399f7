examples:
  - name: the test only builds the object
    files:
      src/Postage.java: &postage |
        class Postage {
            int cents(int grams) {
                return grams > 500 ? 900 : 350;
            }
        }
      test/PostageTest.java: |
        class PostageTest {
            @Test void postage() {
                assertNotNull(new Postage());
            }
        }
    expect: {behaviour-pinned: fail}

  - name: the test pins both branches
    files:
      src/Postage.java: *postage
      test/PostageTest.java: |
        class PostageTest {
            @Test void postage() {
                assertEquals(350, new Postage().cents(500));
                assertEquals(900, new Postage().cents(501));
            }
        }
    expect: {behaviour-pinned: pass}
