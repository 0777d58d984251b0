relay_sources += files('acceptor.c', 'http.c', 'listener.c', 'websocket.c')
