relay_sources += files('acceptor.c', 'handshake.c', 'listener.c', 'websocket.c')
