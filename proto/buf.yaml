version: v2
lint:
  use: [STANDARD, COMMENTS]
breaking:
  use: [FILE]
  # These options name generated code, and are no part of the wire format.
  except:
    - FILE_SAME_GO_PACKAGE
    - FILE_SAME_JAVA_MULTIPLE_FILES
    - FILE_SAME_JAVA_OUTER_CLASSNAME
    - FILE_SAME_JAVA_PACKAGE
