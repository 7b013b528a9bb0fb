global using global::System;
