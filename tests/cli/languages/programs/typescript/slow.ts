for (const start = Date.now(); Date.now() - start < 20000; );
